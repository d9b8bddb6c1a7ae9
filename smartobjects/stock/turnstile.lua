function pass(self, user)
  user:take_slot()
  user:perform("show the ticket")
  user:wait(self.check_seconds)
  if user.physique == "wheelchair" then
    user:wait(self:command("lower"))
  else
    -- A quarter turn on, it looks the same.
    self:reset("turn")
    self:command("turn", user.is_behind and -1 or 1)
  end
  user:go_to(-0.3, 0)
  user:go_to(-0.9, -0.2)
  self:command("lower", 0)
end

function on_interrupt(self)
  if self.free_slots > 0 then self:command("lower", 0) end
end
