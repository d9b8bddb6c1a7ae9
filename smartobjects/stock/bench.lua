local USUAL_STAY = 60

function sit(self, user)
  user:take_slot()
  if user:go_to_slot() then user:pose("seated") end
  user:wait(user.stay or USUAL_STAY)
  user:pose("standing")
  user:wait(user.physique == "senior" and 1.5 or 0.6)
  user:go_to(1, user.y)
end

function pull_up(self, user)
  local place = 0
  while self:count_users{note = place} > 0 do place = place + 1 end
  user.note = place
  user:go_to(0.1, -self.length / 2 - 0.6 - 0.9 * place, 0)
  user:wait(user.stay or USUAL_STAY)
end
