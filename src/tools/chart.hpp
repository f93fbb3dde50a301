// A small SVG chart: one marker for each series and category.
#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace clfft::tools {

struct ChartSeries {
  enum class Style { Dots, Line, DashedLine };

  std::string name;
  std::vector<double> values;  ///< one for each category; one that is not finite is left out
  Style style = Style::Dots;
};

struct Chart {
  std::string title;
  std::string subtitle;
  std::string valueLabel;
  std::vector<std::string> categories;
  std::vector<ChartSeries> series;
};

void writeSvg(std::ostream& out, const Chart& chart);

}  // namespace clfft::tools
