#pragma once

#include <array>
#include <string_view>

namespace throng::tests {

/// A script in which one short statement takes long, and little else happens.
struct GreedyScript {
  std::string_view name;
  std::string_view set_up;
  std::string_view statement;
};

inline constexpr std::string_view two_long_texts =
    "local a, b = ('\\0'):rep(65000), ('\\0'):rep(65000)";
inline constexpr std::string_view long_numeral = "local a = (' '):rep(65000) .. '1'";
inline constexpr std::string_view long_list = "local t = {} for i = 1, 20000 do t[i] = '' end";

inline constexpr auto greedy_scripts = std::to_array<GreedyScript>({
    {"equal", two_long_texts, "x = a == b"},
    {"less", two_long_texts, "x = a < b"},
    {"at_least", two_long_texts, "x = (a or b) >= (b)"},
    {"max", two_long_texts, "x = math.max(a, b)"},
    {"join", two_long_texts, "x = a .. 'x'"},
    {"long_key", "local a, b = ('k'):rep(65000), ('k'):rep(65000) local t = {[a] = 1}", "x = t[b]"},
    {"new_long_key", two_long_texts, "x = {[a] = 1, [b] = 2}"},
    {"sort_texts", two_long_texts, "table.sort{a, b}"},
    {"upper", two_long_texts, "x = a:upper()"},
    {"format", long_numeral, "x = ('%.1s'):format(a)"},
    {"find", "local a = ('a'):rep(30000)", "x = a:find('ab')"},
    {"rep", "", "x = ('x'):rep(60000)"},
    {"byte", two_long_texts, "x = a:byte(1, 250)"},
    {"digits", "", "x = ('%99.99f'):format(1e308)"},
    {"tonumber", long_numeral, "x = tonumber(a)"},
    {"add", long_numeral, "x = a + 1"},
    {"power", long_numeral, "x = 2 ^ a"},
    {"modulo", long_numeral, "x = a % 2"},
    {"for_limit", long_numeral, "for _ = 2, a do end"},
    {"argument", long_numeral, "x = ('abc'):sub(a)"},
    {"select", long_numeral, "x = select(a, 1)"},
    {"floor", long_numeral, "x = math.floor(a)"},
    {"remainder", "local a, b = 1e308, 3e-308", "x = a % b"},
    {"small_remainder", "local a = 1e308", "x = a % 7"},
    {"fmod", "", "x = math.fmod(1e308, 3e-308)"},
    {"sine", "", "x = math.sin(1e300)"},
    {"concat", long_list, "x = table.concat(t)"},
    {"shift", long_list, "table.insert(t, 1, table.remove(t, 1))"},
    {"unpack", long_list, "x = table.unpack(t, 1, 250)"},
    {"emptied", "local t = {} for i = 1, 20000 do t[i] = 1 end for i = 1, 20000 do t[i] = nil end",
     "for _ in pairs(t) do end"},
    {"varargs", "local function f(n, ...) return n > 0 and f(n - 1, 1, ...) end", "f(900)"},
    {"to_engine", "local t = {} for i = 1, 2000 do t[i] = i end", "self:print(t)"},
    {"from_engine", "self.long = ('x'):rep(65000)", "x = self.long"},
});

}  // namespace throng::tests
