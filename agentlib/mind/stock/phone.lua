function run(self)
  self:say("Hello?")
  self:wait(self.call_seconds / self.performance)
  self:set("called", 0)
end
