function run(self)
  local state = self.state
  if state == "closed" then
    self:command("open", 0)
    self:wait_for{occupied = true}
    self.state = "opening"
    self:report("opened")
  elseif state == "opening" then
    self:wait(self:command("open"))
    self.state = "open"
  elseif state == "open" then
    self:command("open")
    self:wait_for{occupied = false}
    if not self:wait_for({occupied = true}, self.stays_open) then self.state = "closing" end
  elseif self:wait_for({occupied = true}, self:command("open", 0)) then
    self.state = "opening"
  else
    self.state = "closed"
  end
end

-- For somebody who is sent to it. Those who only pass need no plan.
function open(self, user)
  user:perform("wave")
  user:wait_for("open", 5)
  user:wait(user.stay or 1)
end
