function run(self)
  self:say("Hello")
  self:wait(10)
end
