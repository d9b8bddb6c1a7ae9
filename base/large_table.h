#pragma once

#include <boost/container/deque.hpp>

#include "base/id.h"

namespace throng::inline base {

/// A Table for millions of rows. Rows never move as the table grows, so growing does not need twice
/// the memory.
template <class Key, class Row>
using LargeTable = Table<
    Key, Row,
    boost::container::deque<
        Row, void, boost::container::deque_options<boost::container::block_size<1024>>::type>>;

}  // namespace throng::inline base
