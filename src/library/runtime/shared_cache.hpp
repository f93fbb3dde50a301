#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

namespace clfft {

/// How much a cache keeps of what nobody is using.
struct CacheBound {
  std::size_t values = 0;
  std::size_t bytes = 0;
};

/// Finds a value for as long as anyone holds it, and itself holds the most recently used ones.
/// Threads that want the same key share one construction; other keys do not wait for it. Values
/// are made and destroyed outside the cache's lock. Value has `std::size_t cachedBytes() const`.
template <class Key, class Value>
class SharedCache {
 public:
  explicit SharedCache(CacheBound bound) : bound_(bound) {}

  /// `make` returns a std::shared_ptr<Value>. If it throws, the next caller tries again.
  template <class Make>
  std::shared_ptr<Value> get(const Key& key, const Make& make) {
    const std::shared_ptr<Slot> slot = slotFor(key);
    std::shared_ptr<Value> value;
    {
      const std::lock_guard lock(slot->making);
      value = slot->value.lock();
      if (!value) slot->value = value = make();
    }
    keep(*slot, value);
    return value;
  }

  void clear() {
    std::list<std::shared_ptr<Slot>> dropped;
    const std::lock_guard lock(mutex_);
    dropped.swap(slots_);
  }

 private:
  struct Slot {
    explicit Slot(Key name) : key(std::move(name)) {}

    const Key key;
    std::mutex making;
    std::weak_ptr<Value> value;   ///< guarded by `making`
    std::weak_ptr<Value> known;   ///< the same, guarded by the cache's lock
    std::shared_ptr<Value> kept;  ///< guarded by the cache's lock
  };

  std::shared_ptr<Slot> slotFor(const Key& key) {
    const std::lock_guard lock(mutex_);
    // A slot that only the list refers to has no construction under way.
    slots_.remove_if(
        [](const auto& slot) { return slot.use_count() == 1 && slot->known.expired(); });
    const auto found = std::find_if(slots_.begin(), slots_.end(),
                                    [&](const auto& slot) { return slot->key == key; });
    if (found == slots_.end()) {
      slots_.push_front(std::make_shared<Slot>(key));
    } else {
      slots_.splice(slots_.begin(), slots_, found);
    }
    return slots_.front();
  }

  void keep(Slot& used, const std::shared_ptr<Value>& value) {
    std::vector<std::shared_ptr<Value>> dropped;
    const std::lock_guard lock(mutex_);
    dropped.reserve(slots_.size());
    used.known = used.kept = value;
    CacheBound held;
    for (const auto& slot : slots_) {
      if (!slot->kept) continue;
      const std::size_t bytes = held.bytes + slot->kept->cachedBytes();
      if (held.values < bound_.values && bytes <= bound_.bytes) {
        held = {held.values + 1, bytes};
      } else {
        dropped.push_back(std::move(slot->kept));
      }
    }
  }

  CacheBound bound_;
  std::mutex mutex_;
  std::list<std::shared_ptr<Slot>> slots_;  ///< most recently used first
};

}  // namespace clfft
