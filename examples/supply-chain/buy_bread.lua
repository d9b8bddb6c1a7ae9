function run(self)
  self:wait(30 + 60 * math.random())
  local bakery = self:find_seller("bread")
  if not bakery then return self:say("No bread!") end
  self:think("A loaf, please")
  if self:go_to(bakery) then self:buy(bakery, "bread", 1) end
  self:think()
  self:go_to("green")
  self:consume("bread")
end
