function run(self)
  self:wait(40)
  self:wait(40)
  self:report("rang")
  self:wait(3600)
end
