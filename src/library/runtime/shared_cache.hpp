#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace clfft {

/// How much a cache keeps of what nobody is using.
struct CacheBound {
  std::size_t values = 0;
  std::size_t bytes = 0;
};

/// Finds a value for as long as anyone holds it, and itself holds the most recently used ones.
/// Threads that want the same key share one construction; other keys do not wait for it. Values
/// are made and destroyed outside the cache's locks. Value has `std::size_t cachedBytes() const`.
template <class Key, class Value, class Hash = std::hash<Key>>
class SharedCache {
 public:
  explicit SharedCache(CacheBound bound) : bound_(bound) {}

  /// `make` returns a std::shared_ptr<Value>. If it throws, the next caller tries again.
  template <class Make>
  std::shared_ptr<Value> get(const Key& key, const Make& make) {
    const std::shared_ptr<Slot> slot = slotFor(key);
    {
      const std::lock_guard lock(slot->making);
      if (!slot->value) {
        std::shared_ptr<Value> value = make();
        slot->bytes = value->cachedBytes();
        slot->value = std::move(value);
      }
    }
    keep(slot);
    return {slot, slot->value.get()};  // whoever holds the value holds its slot
  }

  /// Lets go of the values that take memory, and that only it holds. False if there are none.
  bool dropIdle() {
    std::list<std::shared_ptr<Slot>> dropped;
    const std::lock_guard lock(mutex_);
    for (auto next = recent_.begin(); next != recent_.end();) {
      const auto slot = next++;
      if ((*slot)->bytes > 0 && slot->use_count() == 1)
        dropped.splice(dropped.end(), recent_, slot);
    }
    return !dropped.empty();
  }

  void clear() {
    std::list<std::shared_ptr<Slot>> dropped;
    const std::lock_guard lock(mutex_);
    dropped.swap(recent_);
    index_.reset();
  }

 private:
  struct Slot;

  /// Every slot that is alive. It is shared with them, since they may outlive the cache.
  struct Index {
    std::mutex mutex;
    std::unordered_map<Key, std::weak_ptr<Slot>, Hash> slots;
  };

  struct Slot {
    Slot(Key name, std::shared_ptr<Index> owner) : key(std::move(name)), index(std::move(owner)) {}
    Slot(const Slot&) = delete;
    Slot(Slot&&) = delete;
    Slot& operator=(const Slot&) = delete;
    Slot& operator=(Slot&&) = delete;
    // NOLINTNEXTLINE(bugprone-exception-escape): comparing variants cannot throw
    ~Slot() {
      // A new slot may have taken the key already.
      const std::lock_guard lock(index->mutex);
      const auto found = index->slots.find(key);
      if (found != index->slots.end() && found->second.expired()) index->slots.erase(found);
    }

    const Key key;
    const std::shared_ptr<Index> index;
    std::mutex making;
    std::shared_ptr<Value> value;  ///< set once, under `making`
    std::size_t bytes = 0;         ///< likewise
  };

  std::shared_ptr<Index> currentIndex() {
    const std::lock_guard lock(mutex_);
    if (!index_) index_ = std::make_shared<Index>();
    return index_;
  }

  std::shared_ptr<Slot> slotFor(const Key& key) {
    const std::shared_ptr<Index> index = currentIndex();
    auto fresh = std::make_shared<Slot>(key, index);
    const std::lock_guard lock(index->mutex);
    std::weak_ptr<Slot>& known = index->slots[key];
    if (std::shared_ptr<Slot> alive = known.lock()) return alive;
    known = fresh;
    return fresh;
  }

  void keep(const std::shared_ptr<Slot>& used) {
    std::list<std::shared_ptr<Slot>> dropped;
    const std::lock_guard lock(mutex_);
    if (used->index != index_) return;  // cleared meanwhile
    recent_.remove(used);
    recent_.push_front(used);
    CacheBound held;
    for (auto next = recent_.begin(); next != recent_.end();) {
      const auto slot = next++;
      const std::size_t bytes = held.bytes + (*slot)->bytes;
      if (held.values < bound_.values && bytes <= bound_.bytes) {
        held = {held.values + 1, bytes};
      } else {
        dropped.splice(dropped.end(), recent_, slot);
      }
    }
  }

  CacheBound bound_;
  std::mutex mutex_;
  std::shared_ptr<Index> index_;
  std::list<std::shared_ptr<Slot>> recent_;  ///< most recently used first
};

}  // namespace clfft
