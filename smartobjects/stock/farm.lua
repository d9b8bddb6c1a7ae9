local FULL_BARN = 100
local DAWN, DUSK = 6 * 3600, 19 * 3600

function run(self)
  self:wait(self.seconds_per_sack)
  local is_day = self.time_of_day >= DAWN and self.time_of_day < DUSK
  if is_day and self.staff > 0 and self.grain < FULL_BARN and not self.is_closed then
    self.grain = self.grain + 1
    self.harvested = self.harvested + 1
  end
end
