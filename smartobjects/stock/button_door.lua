function run(self)
  local state = self.state
  if state == "opening" then
    self:report("opened")
    self:wait(self:command("open"))
    self.state = "open"
  elseif state == "open" then
    self:command("open")
    self:wait(self.stays_open)
    self:wait_for{occupied = false}
    self.state = "closing"
  elseif state == "closing" then
    self:wait(self:command("open", 0))
    self.state = "closed"
  else
    self:command("open", 0)
    self:wait_for("opening")
  end
end

function press(self, user)
  -- The behaviour is now offered to nobody else, so the others wait.
  self.state = "approached"
  user:perform("press")
  self:report("pressed", user)
  user:wait(self:command("push") + 0.2)
  self:command("push", 0)
  self.state = "opening"
end

function on_interrupt(self)
  self:command("push", 0)
  if self.state == "approached" then self.state = "closed" end
end

function on_knock(self)
  if self.state == "closed" then self.state = "opening" end
end
