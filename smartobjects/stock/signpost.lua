function on_enter(self, person)
  self:tell(person, self.text)
end

function read(self, user)
  user:go_to(1.3, user.y, 180)
  user:wait(user.stay or 3)
end
