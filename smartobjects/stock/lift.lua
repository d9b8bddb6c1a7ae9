-- A user's note says how far they have got: "pressing", "waiting" or "inside".

local DOORS_STAY_OPEN = 2
local BETWEEN_LOOKS = 0.4

local function light_button(self, level, is_lit)
  self:paint("button", is_lit and "#ffb020" or "#8a8f96", level)
end

local function call_to(self, level)
  self.calls[level] = "made"
  self.is_called = true
  light_button(self, level, true)
end

local function is_wanted_at(self, level)
  return self:count_users{has_slot = true, to_level = level} > 0
    or (self.calls[level] == "made" and self.free_slots > 0)
end

-- The nearest above or below, or nil.
local function next_stop(self, goes_up)
  local floors, here = self:list_floors(), self.floor
  for index = 1, #floors do
    local level = floors[goes_up and index or #floors + 1 - index].level
    if level ~= here and (level > here) == goes_up and is_wanted_at(self, level) then return level end
  end
end

-- What it does in each state, and the state that follows.
local steps = {}

-- It keeps its direction for as long as anybody wants that.
function steps.idle(self)
  self.is_called = false
  local level = next_stop(self, self.goes_up) or next_stop(self, not self.goes_up)
  if level then
    self.goes_up = level > self.floor
    self.floor = level
    return "moving"
  end
  if is_wanted_at(self, self.floor) then return "opening" end
  self:wait_for{is_called = true}
  return "idle"
end

function steps.moving(self)
  for _, floor in ipairs(self:list_floors()) do
    if floor.level == self.floor then self:wait(self:command("travel", floor.height)) end
  end
  return "opening"
end

function steps.opening(self)
  -- Those who come now need not press.
  self.calls[self.floor] = "made"
  light_button(self, self.floor, false)
  self:wait(self:command("open", 1, self.floor))
  return "alighting"
end

function steps.alighting(self)
  self:wait(BETWEEN_LOOKS)
  if self:count_users{has_slot = true, to_level = self.floor} > 0 then return "alighting" end
  return "boarding"
end

function steps.boarding(self)
  self:wait(DOORS_STAY_OPEN)
  while self:count_users{has_slot = true, note = "waiting"} > 0 do self:wait(BETWEEN_LOOKS) end
  return "closing"
end

function steps.closing(self)
  self:wait(self:command("open", 0, self.floor))
  if self:count_users{level = self.floor, note = "waiting"} > 0 then
    call_to(self, self.floor)
  else
    self.calls[self.floor] = nil
  end
  return "idle"
end

function init(self)
  self.state = "idle"
  self.floor = self:list_floors()[1].level
  self.calls = {}
  self:reset("travel")
  self:reset("open")
end

function run(self)
  self.state = steps[self.state](self)
end

-- Somebody who cannot squeeze in waits for the next turn.
local function board(self, user, level)
  while true do
    user:take_slot{state = "boarding", floor = level}
    local sill = self.depth / 2
    if user:go_to(sill + 0.35, 0) and (user:go_to_slot() or user.x < sill - 0.2) then return end
    user:release_slot()
    user:wait_for("closing", 20)
  end
end

function ride(self, user)
  local from, to = user.level, user.to_level
  if not self.calls[from] then
    self.calls[from] = "coming"
    user.note = "pressing"
    user:perform("call")
    self:report("pressed", user)
    call_to(self, from)
  end
  user.note = "waiting"
  board(self, user, from)
  user.note = "inside"
  self:report("boarded", user)
  -- At each stop they are on their own feet, and can make way for those who get out.
  repeat
    user:wait_for("closing")
    user:get_on("cabin")
    user:wait_for("alighting")
    user:get_off(self.floor)
  until self.floor == to
  user:go_to(self.depth / 2 + 0.5, 0)
  user:release_slot()
  self:report("alighted", user)
  user:go_to(self.depth / 2 + 1, -self.width / 2 - 0.3)
end

-- Others may have counted on the one who was to press.
function on_interrupt(self, person)
  if person.note == "pressing" then call_to(self, person.level) end
end
