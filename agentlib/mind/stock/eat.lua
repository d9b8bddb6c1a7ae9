local FARTHEST = 400
local MEAL = 900

local function buy_food(self)
  local shop = self:find_seller("food", FARTHEST)
  if not shop or self:count("money") < self:perceive(shop, "food_price") then return false end
  return self:go_to(shop) and self:buy(shop, "food", 1) > 0 and self:consume("food") > 0
end

local function queue_for_food(self)
  local kiosk = self:find("food", FARTHEST)
  return kiosk and self:use(kiosk)
end

function run(self)
  if self:is_at("home") or not (buy_food(self) or queue_for_food(self)) then
    -- Where the town has nowhere to eat, they have brought something.
    if not self:is_at("home") and self:has_place("place to eat") then self:go_to("place to eat") end
    self:wait(MEAL * (0.5 + math.random()))
  end
  self:set("body/hunger", 0)
end
