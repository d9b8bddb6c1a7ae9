function wait(self, user)
  user:take_slot()
  user:go_to_slot()
  user:wait(user.stay or 60)
end
