local PAUSE = 20

local function goods_of(self)
  return self:perceive(self.building, "fetches")
end

function run()
  return "loading"
end

on_duty = {}

-- Whatever has come between, they first take back what they carry.
function on_duty.check()
  return "returning"
end

loading = {parent = "on_duty"}

function loading.run(self)
  local supplier = self:find(self:perceive(self.building, "supplier"))
  local price = supplier and self:perceive(supplier, goods_of(self) .. "_price")
  if not price or self:count(goods_of(self)) > 0 then return "returning" end
  self:take("money", self.load * price)
  self:think("Fetching " .. goods_of(self))
  if self:go_to(supplier) then self:buy(supplier, goods_of(self), self.load) end
  return "returning"
end

returning = {parent = "on_duty"}

function returning.run(self)
  local goods = goods_of(self)
  self:think(self:count(goods) > 0 and "Bringing " .. goods or "Nothing to bring")
  self:go_to("work")
  self:give("money")
  if self:give(goods) == 0 then self:wait(PAUSE) end
  return "loading"
end
