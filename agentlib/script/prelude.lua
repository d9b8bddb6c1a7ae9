-- What scripts get instead of Lua's own library. Left out is all that reaches beyond the
-- interpreter, differs between processes or hosts, or can work for long without running instructions.
local engine, are_plain, sine_of_degrees, method_names = ...
local rawget, setmetatable, type = rawget, setmetatable, type

-- As in Call::Kind.
local METHOD, GET, SET, COPY, LENGTH, RANDOM = 0, 1, 2, 3, 4, 5
local DEEPEST = 8
local LONGEST_SEARCH = 1 << 16
local MOST_RESULTS = 250

-- A stand-in keeps its path under this key, which no script can get hold of.
local PATH = {}

local function path_of(value)
  return type(value) == "table" and rawget(value, PATH)
end

local function read_only(name, members)
  setmetatable(members, {
    __index = function(_, key) error(("scripts have no %s.%s"):format(name, type(key) == "string" and key or "?")) end,
  })
  return setmetatable({}, {
    __index = members,
    __newindex = function() error(name .. " cannot be changed") end,
  })
end

local RANK = {boolean = 1, number = 2, string = 3}

-- Lua's own order differs from process to process.
local function keys_of(container)
  -- Each type is sorted without a function of ours, whose instructions would depend on the order.
  local groups = {{}, {}, {}}
  for key in next, container do
    local group = groups[RANK[type(key)]]
    if not group then error("keys must be numbers, texts, true or false") end
    group[#group + 1] = key
  end
  if #groups[1] == 2 then groups[1] = {false, true} end
  table.sort(groups[2])
  table.sort(groups[3])
  local keys = table.move(groups[2], 1, #groups[2], #groups[1] + 1, groups[1])
  return table.move(groups[3], 1, #groups[3], #keys + 1, keys)
end

-- The same data without stand-ins. A handle becomes its name.
local function plain(value, depth)
  if type(value) ~= "table" or (depth == 1 and are_plain(value)) then return value end
  local path = rawget(value, PATH)
  if path then return path[2] and engine(COPY, table.unpack(path)) or path[1] end
  if depth > DEEPEST then error("tables can lie at most 8 deep in each other") end
  local copy = {}
  for _, key in ipairs(keys_of(value)) do copy[key] = plain(value[key], depth + 1) end
  return copy
end

local function all_plain(...)
  local values = table.pack(...)
  for index = 1, values.n do values[index] = plain(values[index], 1) end
  return table.unpack(values, 1, values.n)
end

-- Handles, and the tables in an entity's state, are stand-ins whose every use is a call of the engine.
local stand_in = {}

-- No script can change a handle itself, so all calls share them.
local handles, methods = {}, {}
for handle, names in pairs(method_names) do
  local shared = setmetatable({[PATH] = {handle}}, stand_in)
  handles[handle], methods[handle] = shared, {}
  for _, name in ipairs(names) do
    methods[handle][name] = function(own, ...)
      if own ~= shared and not path_of(own) then
        error(("write %s:%s(), with a colon"):format(handle, name))
      end
      if are_plain(...) then return engine(METHOD, handle, name, ...) end
      return engine(METHOD, handle, name, all_plain(...))
    end
  end
end

local function path_to(own, key)
  local path = {table.unpack(own[PATH])}
  if key == nil or type(key) == "table" or (not path[2] and type(key) ~= "string") then
    error("that cannot be a key of " .. path[#path])
  end
  path[#path + 1] = key
  return path
end

function stand_in.__index(own, key)
  local root = own[PATH]
  local method = not root[2] and methods[root[1]][key]
  if method then return method end
  local path = path_to(own, key)
  local value = engine(GET, table.unpack(path))
  return type(value) == "table" and setmetatable({[PATH] = path}, stand_in) or value
end

function stand_in.__newindex(own, key, value)
  local path = path_to(own, key)
  local count = #path + 1
  path[count] = plain(value, 1)
  engine(SET, table.unpack(path, 1, count))
end

function stand_in.__len(own)
  return own[PATH][2] and engine(LENGTH, table.unpack(own[PATH])) or 0
end

-- A merge sort, since Lua's own draws its pivots from the clock.
local function sort(list, is_before)
  is_before = is_before or function(a, b) return a < b end
  local count = #list
  local from, to = {}, {}
  for index = 1, count do from[index] = list[index] end
  local width = 1
  while width < count do
    for start = 1, count, 2 * width do
      local middle, stop = math.min(start + width, count + 1), math.min(start + 2 * width, count + 1)
      local left, right = start, middle
      for index = start, stop - 1 do
        if left < middle and (right == stop or not is_before(from[right], from[left])) then
          to[index], left = from[left], left + 1
        else
          to[index], right = from[right], right + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  for index = 1, count do list[index] = from[index] end
end

-- Lua's own would shift any number of items in one instruction.
local function insert(list, ...)
  local count, index, item = #list, ...
  if select("#", ...) == 1 then index, item = count + 1, index end
  if not math.tointeger(index) or index < 1 or index > count + 1 then
    error("table.insert needs an item, or a position in the list and an item")
  end
  for from = count, index, -1 do list[from + 1] = list[from] end
  list[index] = item
end

local function remove(list, index)
  local count = #list
  index = index or count
  if index < 1 or index > count then return nil end
  local item = list[index]
  for to = index, count - 1 do list[to] = list[to + 1] end
  list[count] = nil
  return item
end

local function with_few_results(name, call)
  return function(...)
    local results = table.pack(call(...))
    if results.n > MOST_RESULTS then error(name .. " gives at most " .. MOST_RESULTS .. " values") end
    return table.unpack(results, 1, results.n)
  end
end

local function sorted_pairs(container)
  if type(container) ~= "table" then error("pairs needs a table") end
  local path = path_of(container)
  if path and not path[2] then error("pairs cannot list what " .. path[1] .. " has") end
  local keys = keys_of(path and plain(container) or container)
  local index = 0
  return function()
    repeat index = index + 1 until keys[index] == nil or container[keys[index]] ~= nil
    if keys[index] ~= nil then return keys[index], container[keys[index]] end
  end
end

-- Lua's own would give an address.
local function text_of(value)
  return RANK[type(value)] and tostring(value) or type(value)
end

local function random(low, high)
  local share = engine(RANDOM, "", "")
  if not low then return share end
  if not high then low, high = 1, low end
  return low + math.floor(share * (high - low + 1))
end

local function format(pattern, ...)
  if string.find(string.gsub(pattern, "%%%%", ""), "%%[-0-9]*p") then
    error("string.format has no %p")
  end
  local values = table.pack(...)
  for index = 1, values.n do
    if not RANK[type(values[index])] then values[index] = text_of(values[index]) end
  end
  return string.format(pattern, table.unpack(values, 1, values.n))
end

local function members_of(library, names, own)
  for name in names:gmatch("%S+") do own[name] = library[name] end
  return own
end

local DEGREES = 180 / math.pi

local strings = members_of(string, "char len lower reverse sub upper", {
  byte = with_few_results("string.byte", string.byte),
  format = format,
  -- Plain text only, since a pattern can take for ever.
  find = function(text, part, start)
    if #text * #part > LONGEST_SEARCH then error("those texts are too long for string.find") end
    return string.find(text, part, start, true)
  end,
  rep = function(text, count, separator)
    if text == "" and (separator or "") == "" then return "" end
    return string.rep(text, count, separator)
  end,
})

local globals = members_of(_G, "assert error ipairs select tonumber type", {
  pairs = sorted_pairs,
  tostring = text_of,
  print = function(...) engine(METHOD, "self", "print", all_plain(...)) end,
  string = read_only("string", strings),
  table = read_only("table", members_of(table, "concat pack", {
    insert = insert,
    remove = remove,
    sort = sort,
    unpack = with_few_results("table.unpack", table.unpack),
  })),
  math = read_only("math", members_of(math, "abs ceil deg floor fmod huge max maxinteger min "
      .. "mininteger modf pi rad sqrt tointeger type", {
    random = random,
    sin = function(radians) return sine_of_degrees(radians * DEGREES) end,
    cos = function(radians) return sine_of_degrees(radians * DEGREES + 90) end,
  })),
})
getmetatable("").__index = strings

local environment = {
  __index = setmetatable(globals, {
    __index = function(_, name) error(("there is nothing called %s"):format(text_of(name))) end,
  }),
}

local function load_afresh(script)
  local own = setmetatable({}, environment)
  script(own)
  return own
end

local entries = {}

local function outline_of(members, is_outermost)
  local outline = {}
  for _, name in ipairs(keys_of(members)) do
    local kind = type(name) == "string" and type(members[name])
    if kind == "function" then
      outline[name] = true
    elseif kind == (is_outermost and "table" or "string") then
      outline[name] = is_outermost and outline_of(members[name]) or members[name]
    end
  end
  return outline
end

function entries.outline(script)
  return outline_of(load_afresh(script), true)
end

local function with_handles(count, name, ...)
  if count == 1 then return handles[name], ... end
  return handles[name], with_handles(count - 1, ...)
end

function entries.start(script, name, handle_count, ...)
  local scope = load_afresh(script)
  local call = rawget(scope, name)
  if not call then
    local dot = string.find(name, ".", 1, true)
    call = dot and scope[name:sub(1, dot - 1)][name:sub(dot + 1)] or scope[name]
  end
  return plain((call(with_handles(handle_count, ...))), 1)
end

return entries
