#pragma once

#include "city/model/overlay.h"

namespace throng::city {

/// These assert that all ids are in range and all numbers are finite, in linear time.
void validate_city(const City& city);
void validate_overlay(const Overlay& overlay, const City& city);

}  // namespace throng::city
