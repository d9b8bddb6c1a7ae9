#include "clients/console.h"

#include <nlohmann/json.hpp>
#include <unistd.h>

#include <iostream>
#include <iterator>

#include "base/text.h"
#include "base/time.h"
#include "proto/connection.h"
#include "proto/discovery.h"
#include "proto/rbbs.pb.h"

namespace throng::clients {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::chrono::seconds patience{5};

void add_location(const proto::Location& location, Json& json) {
  const auto rounded = [](double value, double scale) { return std::round(value * scale) / scale; };
  json["x"] = rounded(location.x(), 1e3);
  json["y"] = rounded(location.y(), 1e3);
  json["z"] = rounded(location.z(), 1e3);
  json["level"] = location.level();
  json["lon"] = location.has_lon() ? Json(rounded(location.lon(), 1e8)) : Json();
  json["lat"] = location.has_lat() ? Json(rounded(location.lat(), 1e8)) : Json();
  json["places"] = Json::array();
  for (const proto::Label& label : location.places()) {
    json["places"].push_back({{"name", label.name()}, {"kind", label.kind()}});
  }
}

Json to_json(const proto::Datum& datum) {
  if (datum.has_truth()) return datum.truth();
  if (datum.has_number()) {
    const bool is_whole =
        std::abs(datum.number()) < 1e15 && std::trunc(datum.number()) == datum.number();
    return is_whole ? Json(static_cast<std::int64_t>(datum.number())) : Json(datum.number());
  }
  if (datum.has_text()) return datum.text();
  if (!datum.has_table()) return {};
  Json list = Json::array();
  Json table = Json::object();
  for (int index = 0; index < std::min(datum.table().keys_size(), datum.table().values_size());
       ++index) {
    const proto::Datum& key = datum.table().keys(index);
    const Json value = to_json(datum.table().values(index));
    table[key.has_text() ? key.text() : fmt::format("{:g}", key.number())] = value;
    if (key.number() == index + 1) list.push_back(value);
  }
  return list.size() == table.size() ? list : table;
}

Json to_json(const proto::ObjectList::Object& object) {
  Json json{{"name", object.name()},
            {"kind", object.kind()},
            {"state", object.state()},
            {"uses", object.uses()},
            {"slots", object.slots()},
            {"free_slots", object.free_slots()},
            {"users", object.users()},
            {"queueing", object.queueing()},
            {"offers", object.offers()},
            {"behaviours", object.behaviours()},
            {"rule", object.rule()},
            {"fault", object.fault()},
            {"x", object.x()},
            {"y", object.y()},
            {"level", object.position().level()},
            {"values", Json::object()}};
  for (const proto::ObjectList::Port& port : object.ports()) {
    json["ports"][port.name()] =
        port.is_input() ? Json{{"waiting", port.waiting()}, {"oldest", to_json(port.oldest())}}
                        : Json{{"wires", port.wires()}};
  }
  if (object.walk() > 0) json["walk"] = std::round(object.walk());
  for (const proto::NamedDatum& entry : object.values()) {
    json["values"][entry.name()] = to_json(entry.value());
  }
  return json;
}

Json to_json(const proto::Answer& answer) {
  Json json{{"ok", true}, {"tick", answer.tick()}, {"text", answer.text()}};
  if (answer.has_location()) add_location(answer.location(), json);
  if (answer.has_whereabouts()) {
    json["size"] = answer.whereabouts().size();
    json["physique"] = answer.whereabouts().physique();
    json["doing"] = answer.whereabouts().doing();
    json["control"] = answer.whereabouts().control();
  }
  if (!answer.whereabouts().object().empty()) json["object"] = answer.whereabouts().object();
  if (answer.has_objects()) {
    json["total"] = answer.objects().total();
    json["objects"] = Json::array();
    for (const proto::ObjectList::Object& object : answer.objects().objects()) {
      json["objects"].push_back(to_json(object));
    }
  }
  if (answer.has_clock()) {
    json["time_of_day"] = format_time_of_day(answer.clock().time_of_day());
    json["paused"] = answer.clock().paused();
    json["ended"] = answer.clock().ended();
  }
  if (answer.has_census()) {
    const proto::Census& census = answer.census();
    json["people"] = census.outdoors() + census.indoors();
    json["outdoors"] = census.outdoors();
    json["trips_started"] = census.trips_started();
    json["trips_arrived"] = census.trips_arrived();
    json["trips_failed"] = census.trips_failed();
  }
  return json;
}

class Console {
 public:
  explicit Console(const ConsoleOptions& options)
      : prints_json_(options.json),
        connection_(loop_, proto::find_address(options.connect, options.key), patience,
                    proto::Connection::OnLoss::reconnect) {
    connection_.ask_and_wait<proto::ClockStatus>(proto::AwaitStart());
  }

  bool has_run_ended() const { return has_run_ended_; }

  /// Returns whether the sentence was accepted. `source` goes in front of a refusal.
  bool say(std::string_view text, const std::string& source) {
    try {
      if (valid_utf8_length(text) < text.size()) throw InputError("the sentence is not UTF-8 text");
      proto::Sentence sentence;
      sentence.set_text(std::string(text));
      const auto answer = connection_.ask_and_wait<proto::Answer>(sentence);
      has_run_ended_ = answer.clock().ended();
      std::cout << (prints_json_ ? to_json(answer).dump() : answer.text()) << '\n' << std::flush;
      return true;
    } catch (const InputError& error) {
      std::cerr << source << error.what() << '\n';
      if (prints_json_) {
        const Tick tick = connection_.ask_and_wait<proto::ClockStatus>(proto::GetClock()).tick();
        std::cout << Json{{"ok", false}, {"tick", tick}, {"error", error.what()}}.dump() << '\n'
                  << std::flush;
      }
      return false;
    }
  }

 private:
  bool prints_json_;
  bool has_run_ended_ = false;
  proto::EventLoop loop_;
  proto::Connection connection_;
};

bool is_blank_or_comment(std::string_view line) {
  return trim(line).empty() || trim(line).starts_with('#');
}

int converse(Console& console) {
  std::cout << "Say `help` for the sentences. Ctrl-D leaves, and the run goes on.\n";
  for (std::string line; !console.has_run_ended() && std::cout << "> " << std::flush &&
                         std::getline(std::cin, line);) {
    if (fold(line) == "quit" || fold(line) == "exit") return 0;
    if (!is_blank_or_comment(line)) console.say(line, "");
  }
  if (std::cin.eof()) std::cout << '\n';
  return 0;
}

/// Answers each line as it comes, so that a program can hold a conversation through pipes.
int follow_script(Console& console) {
  constexpr std::string_view source = "standard input";
  int number = 0;
  for (std::string bytes; std::getline(std::cin, bytes);) {
    if (number == 0 && is_utf16(bytes)) {
      // A line feed can be half of a letter there, so the text is read whole.
      if (!std::cin.eof()) bytes += '\n';
      bytes.append(std::istreambuf_iterator<char>(std::cin), {});
    }
    if (bytes.ends_with('\r')) bytes.pop_back();
    const std::string text = decode_text(bytes, source, number + 1);
    for (const std::string_view line : split(text, '\n')) {
      const std::string location = fmt::format("throng: {}:{}: ", source, ++number);
      if (!is_blank_or_comment(line) && !console.say(line, location)) return exit_bad_input;
    }
  }
  return 0;
}

}  // namespace

int run_console(const ConsoleOptions& options) {
  if (!options.connect.empty()) proto::is_running_in(options.connect);
  Console console(options);
  if (options.sentences.empty())
    return isatty(STDIN_FILENO) != 0 ? converse(console) : follow_script(console);
  for (const std::string& sentence : options.sentences) {
    if (!console.say(sentence, "throng: ")) return exit_bad_input;
  }
  return 0;
}

}  // namespace throng::clients
