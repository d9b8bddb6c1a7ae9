function run(self)
  self:wait(35)
  self:wait(35)
  self:report("muttered")
  self:wait()
end
