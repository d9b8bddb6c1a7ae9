-- Whole ticks, so that the lights of a junction never drift apart.
local function ticks(seconds)
  return math.floor(seconds * 10 + 0.5)
end

-- How far it is into its cycle, which starts with green.
local function phase(self, cycle)
  return (ticks(self.time - self.offset) - (self.stage < 2 and 0 or cycle // 2)) % cycle
end

function run(self)
  if self.mode ~= "timed" then
    self.state = self.mode
    return self:wait_for{mode = "timed"}
  end
  local cycle = ticks(self.cycle)
  local green = math.min(ticks(self.green), cycle)
  local clear = math.min(green + ticks(self.clearing), cycle)
  local now = phase(self, cycle)
  local was = self.state
  local is_wanted = not self.button or was == "green" or (self.request == "made" and now == 0)
  if now < green and is_wanted then
    self.state = "green"
    self.request = "none"
    self:wait((green - now) / 10)
  elseif now >= green and now < clear and was ~= "red" then
    self.state = "clearing"
    self:wait((clear - now) / 10)
  else
    self.state = "red"
    if self.button then self:wait_for{request = "made"} end
    self:wait((cycle - phase(self, cycle)) / 10)
  end
end

function press(self, user)
  -- The behaviour is now offered to nobody else, so the others wait.
  self.request = "coming"
  user:perform("press")
  self:report("pressed", user)
  if self.request == "coming" then self.request = "made" end
end

function on_interrupt(self)
  if self.request == "coming" then self.request = "none" end
end
