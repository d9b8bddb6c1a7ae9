function buy(self, user)
  user:take_slot()
  user:go_to_slot()
  user:pose("talking")
  user:wait(self.service_seconds)
  user:perform("pay", 0, user.y)
  self.sold = self.sold + 1
  self:report("bought", user)
  user:release_slot()
  user:go_to(1.7, -1.9)
end
