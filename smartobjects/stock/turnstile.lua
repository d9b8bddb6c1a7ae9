-- The barrier's headway sets the rate. The check runs while the user steps up to the reader.
function pass(self, user)
  -- People who were sent to use it all begin at once, and so must take turns.
  local turn = math.max(self.time, self.free_at)
  local checked = turn + self.check_seconds
  self.free_at = checked + 0.4
  if turn > self.time then user:wait(turn - self.time) end
  user:perform("show the ticket")
  if checked > self.time then user:wait(checked - self.time) end
  local is_wheeled = user.physique == "wheelchair"
  if is_wheeled then
    user:wait(self:command("lower"))
  else
    -- A quarter turn on, it looks the same.
    self:reset("turn")
    self:command("turn", user.is_behind and -1 or 1)
  end
  user:go_to(-0.9, 0)
  if is_wheeled then self:command("lower", 0) end
end

function on_interrupt(self, person)
  if person.physique == "wheelchair" then self:command("lower", 0) end
end
