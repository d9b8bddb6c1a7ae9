function run(self)
  self:wait(4)
  if self.is_closed or self.staff == 0 or self.grain == 0 or self.flour >= 20 then return end
  self.grain, self.flour, self.ground = self.grain - 1, self.flour + 1, self.ground + 1
end
