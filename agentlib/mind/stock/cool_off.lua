local FARTHEST = 100

function run(self)
  local shade = not self.is_indoors and self:find_shelter(FARTHEST)
  if shade then self:go_to(shade) end
  self:wait()
end

function check()
  return false
end
