#pragma once

#include "proto/rbbs.pb.h"
#include "rbbs/engine/book.h"

namespace throng::rbbs {

/// Works out how the last word of an unfinished sentence could go on.
class Completion {
 public:
  explicit Completion(const std::string& start);

  /// What has been typed of the last word, without any quotation mark.
  std::string fragment() const;
  bool wants_groups() const { return wants("the group's name"); }
  bool wants_objects() const {
    return wants("the object's name") || wants("an object") || wants("a kind of object");
  }

  void offer(const PlaceNames& places);
  void offer(const Book& book);
  void offer(const proto::RunSpec& run);
  void offer(const proto::GroupList& groups);
  void offer(const proto::ObjectList& objects);
  proto::Completions result() const;

 private:
  /// A point from which a word, a phrase or a name may run to the end.
  struct Opening {
    std::size_t at = 0;
    Expected expected;
  };

  bool wants(std::string_view token) const;
  /// `token` is what the grammar calls such a thing, or empty for one of its own words.
  void consider(std::string_view token, const std::string& choice, bool needs_quotes);
  void consider_name(std::string_view token, const std::string& name);

  std::string start_;
  /// The last word's comes first.
  std::vector<Opening> openings_;
  std::set<std::string> choices_;
};

}  // namespace throng::rbbs
