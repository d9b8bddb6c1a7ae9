#pragma once

#include "proto/rbbs.pb.h"
#include "rbbs/engine/book.h"

namespace throng::rbbs {

/// Finds the completions of the last word of an unfinished sentence.
class Completion {
 public:
  explicit Completion(const std::string& start);

  /// Returns the typed part of the last word, without any opening quotation mark.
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
  /// A byte offset at which the unfinished phrase may begin, and what the grammar expects there.
  struct Opening {
    std::size_t at = 0;
    Expected expected;
  };

  bool wants(std::string_view token) const;
  /// `token` is the grammar's placeholder, such as `a place`, or empty if `choice` is a keyword.
  void consider(std::string_view token, const std::string& choice, bool needs_quotes);
  void consider_name(std::string_view token, const std::string& name);

  std::string start_;
  /// The first entry is the start of the last word, and later entries go back a word each.
  std::vector<Opening> openings_;
  std::set<std::string> choices_;
};

}  // namespace throng::rbbs
