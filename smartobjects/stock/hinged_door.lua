function run(self)
  local state = self.state
  if state == "opening" then
    self:report("opened")
    self:wait(self:command("open", self.way))
    self.state = "open"
  elseif state == "open" then
    self:command("open", self.way)
    self:wait(self.stays_open)
    self:wait_for{occupied = false}
    self.state = "closing"
  elseif state == "closing" then
    self:wait(self:command("open", 0))
    self.state = "closed"
  elseif state == "approached" then
    -- If a crowd keeps the first from the handle, somebody nearer takes it.
    if not self:wait_for({"opening", "closed"}, 6) then self.state = "opening" end
  else
    self:command("open", 0)
    self:wait_for{"approached", "opening"}
  end
end

function open(self, user)
  -- The behaviour is now offered to nobody else, so the others wait.
  if self.state == "closed" then self.state = "approached" end
  user:perform("take the handle")
  if user.physique ~= "adult" then user:wait(0.6) end
  if self.state ~= "approached" then return end
  -- A building's door opens outwards, and any other away from its user.
  self.way = (self.at_entrance or user.is_behind) and 1 or -1
  self.state = "opening"
end

function on_interrupt(self)
  if self.state == "approached" then self.state = "closed" end
end

function on_knock(self)
  if self.state ~= "closed" then return end
  self.way = 1
  self.state = "opening"
end
