-- With a longer reach, somebody who tires fast would keep going back to the last bench.
local FARTHEST = 40

-- It goes on until its demon is outshouted.
function run(self)
  if self.is_indoors then self:wait() end
  local seat = self:find("rest", FARTHEST)
  if seat and self:use(seat, 3600) then return end
  self:pose("sitting")
  self:wait()
end

-- They may be far from that seat by now.
function check()
  return false
end
