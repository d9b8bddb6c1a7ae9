function run(self)
  self:wait(4)
  if self.is_closed or self.staff == 0 or self.flour == 0 or self.bread >= 20 then return end
  self.flour, self.bread, self.baked = self.flour - 1, self.bread + 1, self.baked + 1
end
