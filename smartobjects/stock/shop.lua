local DAY = 24 * 3600
local DELIVERY = 6 * 3600

function run(self)
  self:wait((DELIVERY - self.time_of_day - 1) % DAY + 1)
  self.food = math.max(self.food, self.daily_stock)
end
