#pragma once

#include <boost/preprocessor/seq/enum.hpp>
#include <boost/preprocessor/seq/transform.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>

#include <string_view>
#include <tuple>

#define THRONG_MEMBER_OF(unused, object, member) object.member

/// Lists a type's members for saving, loading and hashing. It belongs in the public part.
///
/// Stored data is matched to the members by name, ignoring a trailing underscore. So members can be
/// added and reordered freely. To remove, rename or retype one, add a step to `migration/`.
#define THRONG_FIELDS(...)                                                                       \
  static auto fields(auto& self) {                                                               \
    return std::tie(BOOST_PP_SEQ_ENUM(                                                           \
        BOOST_PP_SEQ_TRANSFORM(THRONG_MEMBER_OF, self, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__)))); \
  }                                                                                              \
  static constexpr std::string_view field_names = #__VA_ARGS__

/// For a wrapper that is stored exactly as its one member is.
#define THRONG_STORED_AS(member)     \
  static auto& wrapped(auto& self) { \
    return self.member;              \
  }                                  \
  static constexpr bool is_wrapper = true
