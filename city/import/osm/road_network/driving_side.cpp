#include "city/import/osm/road_network/driving_side.h"

namespace throng::city {

DrivingSide driving_side_at(LonLat lon_lat) {
  const auto box = [](float west, float south, float east, float north) {
    return Shape::of({{west, south}, {east, north}});
  };
  // Longitude and latitude, in degrees.
  // clang-format off
  static const std::vector<Shape> keeping_left{
      {{{{-11, 51}, {-6.5, 49.7F}, {-3, 49}, {-1.98F, 49.05F}, {-2.05F, 49.9F}, {1, 50.7F}, {2.2F, 51.5F}, {2.2F, 53}, {0, 61.2F}, {-9, 59}}}},  // British Isles
      box(14.1F, 35.7F, 14.7F, 36.2F),   // Malta
      box(32.2F, 34.5F, 34.7F, 35.8F),   // Cyprus
      {{{{122.8F, 24}, {143, 24}, {146, 44.4F}, {141.5F, 45.7F}, {138, 41}, {129.3F, 34.8F}, {128.3F, 32.5F}, {123, 25}}}},  // Japan
      box(113.83F, 22.14F, 114.45F, 22.51F),  // Hong Kong
      box(113.52F, 22.10F, 113.60F, 22.217F),  // Macau
      {{{{61.6F, 25}, {72, 15}, {72, -1}, {83, 5}, {92.3F, 20.7F}, {93.4F, 23.8F}, {95.2F, 26.6F}, {97.2F, 27.8F}, {96, 29.3F}, {91.8F, 27.9F},
         {86, 28.1F}, {81, 30.3F}, {79, 31.5F}, {79, 34.3F}, {75, 37}, {71.6F, 36.5F}, {71.1F, 34}, {69.4F, 31.9F}, {66.4F, 31}, {66.2F, 29.7F},
         {61, 29.6F}, {63.2F, 27}}}},  // South Asia
      {{{{98.3F, 7.5}, {102, 5.5}, {102.9F, 11.6F}, {102.4F, 13.6F}, {103.2F, 14.4F}, {105.5F, 14.4F}, {104.75F, 17.5}, {103.4F, 18.4F},
         {102.7F, 17.87F}, {101, 17.6F}, {101.2F, 19.5}, {100, 20.45F}, {97.4F, 18.5}, {98.6F, 16.5}, {98.2F, 15}, {99.5F, 12}, {98.5F, 10}}}},  // Thailand
      {{{{94, 6.5}, {94, -12}, {112, -45}, {180, -55}, {180, 0}, {128, 4.6F}, {119.4F, 4.5}, {117, 7.4F}, {104, 7.5}}}},  // Malaysia to New Zealand
      box(-180, -23, -171.2F, -13),      // Fiji, Tonga, Samoa
      {{{{11.7F, -17.3F}, {15, -36}, {34, -36}, {41, -15}, {41.5F, -1.7F}, {41, 3.9F}, {34, 4.4F}, {30.8F, 3.6F}, {29.6F, -1.35F}, {30.8F, -1.2F},
         {30.8F, -3.3F}, {29.6F, -4.6F}, {30.5F, -8.2F}, {28.6F, -8.6F}, {28.6F, -12.4F}, {24, -11}, {24, -13}, {22, -13}, {22, -17.6F}}}},  // Southern and eastern Africa
      box(57.2F, -20.6F, 63.6F, -19.5F),  // Mauritius
      box(55.2F, -4.9F, 56, -4.2F),       // Seychelles
      box(-60.5F, 1.2F, -54.05F, 8.4F),   // Guyana, Suriname
      box(-62, 10, -59.3F, 14.2F),        // Trinidad to Saint Lucia
      box(-61.6F, 15.1F, -61.1F, 15.7F),  // Dominica
      box(-62.9F, 16.6F, -61.6F, 17.45F), // Antigua, Saint Kitts
      box(-81.6F, 17.6F, -76, 19.5F),     // Jamaica, Cayman Islands
      box(-79.4F, 23.5F, -73, 27.4F),     // Bahamas
      box(-65, 32.2F, -64.6F, 32.5F),     // Bermuda
  };
  const Shape vanuatu_and_new_caledonia = box(163, -23, 171, -13);
  // clang-format on
  const Vec2 point{static_cast<float>(lon_lat.lon), static_cast<float>(lon_lat.lat)};
  const bool is_listed = std::any_of(keeping_left.begin(), keeping_left.end(),
                                     [&](const Shape& shape) { return shape.contains(point); });
  return is_listed && !vanuatu_and_new_caledonia.contains(point) ? DrivingSide::left
                                                                 : DrivingSide::right;
}

}  // namespace throng::city
