#pragma once

#include <boost/container/deque.hpp>

#include "base/id.h"

namespace throng::inline base {

/// For what there may be millions of. Its rows stay where they are as more are added, so growing
/// never needs their room twice.
template <class Key, class Row>
using LargeTable = Table<
    Key, Row,
    boost::container::deque<
        Row, void, boost::container::deque_options<boost::container::block_size<1024>>::type>>;

}  // namespace throng::inline base
