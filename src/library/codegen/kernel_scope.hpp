// What the tile bodies of one kernel share: its statements, tables, arguments and local memory.
#pragma once

#include <map>
#include <span>

#include "codegen/binding.hpp"
#include "codegen/values/source.hpp"
#include "model/schedule.hpp"

namespace clfft {

/// The type of an argument with a ScalarsRole.
inline std::string scalarsType(Precision precision) {
  return concat(precision == Precision::Single ? "float" : "double", ValueFunction::kScalars);
}

/// Such as "source" for plane 0, and "source_imaginary" for plane 1.
std::string nameOfPlane(std::string_view name, Count plane);

/// The type of a pointer to the view's scalars.
std::string pointerType(const View& view);

/// "source" in the kernel's first pass, "source_1" in the next.
std::string nameInPass(std::string_view name, std::size_t pass);

class KernelScope {
 public:
  KernelScope(std::span<const ScheduledPass> passes, bool embedsTables)
      : passes_(passes), embedsTables_(embedsTables), source_(passes.front().pass.precision) {}

  [[nodiscard]] const ScheduledPass& pass(std::size_t index) const { return passes_[index]; }
  Source& source() { return source_; }
  TableSet& tables() { return tables_; }
  std::map<StepTableRole, Count>& entriesRead() { return entriesRead_; }

  /// The argument's name. Asking for it makes it a parameter of the kernel.
  Value use(const Role& role);
  Value use(Number number);

  /// The address space of the tables, as OpenCL C.
  [[nodiscard]] const char* spaceOfTables() const {
    return embedsTables_ ? "CLFFT_TABLE_SPACE" : "__global";
  }

  /// An array in local memory with at least `count` elements. A group runs only one body, so
  /// those that ask for the same name get the same array, even if one wants reals.
  Code localArray(std::string_view type, std::string_view name, Count count, Count elementBytes);

  [[nodiscard]] std::vector<Role> arguments() const;
  [[nodiscard]] std::vector<Number> numbers() const;
  [[nodiscard]] Count localBytes() const;

  /// The kernel from its list of parameters on.
  [[nodiscard]] std::string text();

 private:
  struct Parameter {
    std::string type;
    std::string name;
  };

  struct LocalArray {
    std::string type;
    std::string name;
    Count count = 0;
    Count elementBytes = 0;
  };

  [[nodiscard]] Parameter parameterFor(BufferRole role) const;
  [[nodiscard]] static Parameter parameterFor(TablesRole role);
  [[nodiscard]] static Parameter parameterFor(StepTableRole role);
  [[nodiscard]] Parameter parameterFor(ScalarsRole role) const;

  /// The statements that give the numbers their names.
  [[nodiscard]] std::string unpacking() const;

  std::span<const ScheduledPass> passes_;
  bool embedsTables_;
  Source source_;
  TableSet tables_;
  std::map<StepTableRole, Count> entriesRead_;
  std::map<Role, Parameter> parameters_;
  std::map<Number, std::string> numbers_;  ///< with their names
  std::vector<LocalArray> arrays_;
};

}  // namespace clfft
