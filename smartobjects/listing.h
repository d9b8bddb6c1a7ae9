// Objects, as questions about them are answered.
#pragma once

#include "proto/objects.pb.h"
#include "smartobjects/objects.h"

namespace throng::smartobjects {

void describe(const Objects& objects, ObjectId id, proto::ObjectList::Object& wire);

/// Throws InputError for a word that no object answers to.
proto::ObjectList list(const Objects& objects, const proto::ListObjects& request);

}  // namespace throng::smartobjects
