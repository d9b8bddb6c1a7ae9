local BEYOND_ITS_RADIUS, FAR_ENOUGH = 10, 100
local FRESH = 10
-- Whoever has fled and is then jostled back a few steps does not run again.
local SLACK = 5
-- Whoever finds every way out blocked waits for one, for as long as they are afraid.
local PATIENCE = 86400

local function fresh_alarm(self)
  local alarm = self:recall("alarm")
  return alarm and alarm.age <= FRESH and alarm
end

local function safe_from(alarm)
  return alarm.radius and alarm.radius + BEYOND_ITS_RADIUS or FAR_ENOUGH
end

function run(self)
  self:wait(1 + 4 * math.random())
  return "running"
end

running = {}

function running.run(self)
  local alarm = fresh_alarm(self)
  if not alarm then return "waiting" end
  if not alarm.x then
    if self:hurry_to("exit", PATIENCE) then self:leave() end
  elseif alarm.distance < safe_from(alarm) then
    self:flee(alarm, safe_from(alarm), PATIENCE)
  end
  return "waiting"
end

waiting = {}

function waiting.run(self)
  self:think("Is it over?")
  self:wait(5)
  local alarm = fresh_alarm(self)
  local is_near = alarm and alarm.x and alarm.distance < safe_from(alarm) - SLACK
  return is_near and "running" or "waiting"
end

-- It takes its turn again for another alarm.
function check()
  return false
end
