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
  elseif state == "approached" then
    -- If a crowd keeps the first from the button, somebody nearer presses it.
    if not self:wait_for({"opening", "closed"}, 6) then self.state = "opening" end
  else
    self:command("open", 0)
    self:wait_for{"approached", "opening"}
  end
end

function press(self, user)
  -- The behaviour is now offered to nobody else, so the others wait.
  if self.state == "closed" then self.state = "approached" end
  user:perform("press")
  self:report("pressed", user)
  user:wait(self:command("push") + 0.2)
  self:command("push", 0)
  if self.state == "approached" then self.state = "opening" end
end

function on_interrupt(self)
  self:command("push", 0)
  if self.state == "approached" then self.state = "closed" end
end

function on_knock(self)
  if self.state == "closed" then self.state = "opening" end
end
