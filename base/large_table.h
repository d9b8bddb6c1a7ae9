#pragma once

#include <boost/container/deque.hpp>

#include "base/id.h"

namespace throng::inline base {

/// Rows that stay where they are as more are added, so that growing never needs their room twice.
template <class Row>
using SteadyRows = boost::container::deque<
    Row, void, typename boost::container::deque_options<boost::container::block_size<1024>>::type>;

/// For what there may be millions of.
template <class Key, class Row>
using LargeTable = Table<Key, Row, SteadyRows<Row>>;

}  // namespace throng::inline base
