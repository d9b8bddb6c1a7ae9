local BEYOND_ITS_RADIUS, FAR_ENOUGH = 10, 100
local FRESH = 10

function run(self)
  self:wait(1 + 4 * math.random())
  return "running"
end

running = {}

function running.run(self)
  local alarm = self:recall("alarm")
  if not alarm or alarm.age > FRESH then return "waiting" end
  if not alarm.x then
    if self:hurry_to("exit") then self:leave() end
  else
    local safe = alarm.radius and alarm.radius + BEYOND_ITS_RADIUS or FAR_ENOUGH
    if alarm.distance < safe then self:flee(alarm, safe) end
  end
  return "waiting"
end

waiting = {}

function waiting.run(self)
  self:think("Is it over?")
  self:wait()
end

-- It takes its turn again for another alarm.
function check()
  return false
end
