// Describes objects in the answers to ListObjects and FindObjects.
#pragma once

#include "proto/objects.pb.h"
#include "smartobjects/system/objects.h"

namespace throng::smartobjects {

void describe_object(const Objects& objects, ObjectId id, proto::ObjectList::Object& wire);

/// Throws InputError if the request's word is no object's name, kind or offer.
proto::ObjectList list_objects(const Objects& objects, const proto::ListObjects& request);

}  // namespace throng::smartobjects
