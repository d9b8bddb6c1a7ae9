function run(self)
  self:say("Hello?")
  self:wait(self.call_seconds / self.performance)
  self:set("social/called", 0)
end
