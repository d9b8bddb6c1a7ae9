-- Whole ticks, so that the lights of a junction never drift apart.
local function ticks(seconds)
  return math.floor(seconds * 10 + 0.5)
end

local function stage_length(self, cycle)
  return cycle // math.max(self.stages, self.stage, 2)
end

-- How far it is into its cycle, which starts with green.
local function phase(self, cycle)
  return (ticks(self.time - self.offset) - (self.stage - 1) * stage_length(self, cycle)) % cycle
end

-- Whether its vehicles take turns with others, and so get no more than their own stage.
local function takes_turns(self)
  return self.stages > 1 or not self.crossing
end

-- Vehicles get amber 5 s before people get green, and stop 2 s before.
local function show_vehicles_until_green(self, cycle)
  local turn = takes_turns(self) and stage_length(self, cycle) + 20 or cycle
  for _, aspect in ipairs{{"stop", turn}, {"go", 50}, {"amber", 20}, {"stop", 0}} do
    local left = cycle - phase(self, cycle) - aspect[2]
    if left > 0 then
      self.traffic = aspect[1]
      self:wait(left / 10)
    end
  end
end

function run(self)
  if self.mode ~= "timed" then
    self.state = self.crossing and self.mode or "green"
    self.traffic = self.mode == "red" and "go" or "stop"
    return self:wait_for{mode = "timed"}
  end
  local cycle = ticks(self.cycle)
  if not self.crossing then
    self.state = "green"
    return show_vehicles_until_green(self, cycle)
  end
  local green = math.min(ticks(self.green), cycle)
  local clear = math.min(green + ticks(self.clearing), cycle)
  local now = phase(self, cycle)
  local was = self.state
  local is_wanted = not self.button or was == "green" or (self.request == "made" and now == 0)
  if now < green and is_wanted then
    self.state = "green"
    self.request = "none"
    self.traffic = "stop"
    self:wait((green - now) / 10)
  elseif now >= green and now < clear and was ~= "red" then
    self.state = "clearing"
    self:wait((clear - now) / 10)
  else
    self.state = "red"
    if self.button and self.request ~= "made" and not takes_turns(self) then
      self.traffic = "go"
      self:wait_for{request = "made"}
    end
    show_vehicles_until_green(self, cycle)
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
