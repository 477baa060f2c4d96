#include "runtime/context.hpp"

#include <nvtx3/nvToolsExt.h>

#include <atomic>
#include <set>

#include "runtime/errors.hpp"
#include "support/message.hpp"

namespace merklize::gpu {
namespace {

/// A function of the driver, as CUDA 12.0 declares it.
template <class... Arguments>
class DriverCall {
 public:
  explicit DriverCall(const char* name) : name_(name) {
    int devices = 0;
    check(cudaGetDeviceCount(&devices), "counting the GPUs");
    void* address = nullptr;
    check(cudaGetDriverEntryPointByVersion(name, &address, 12000, cudaEnableDefault, nullptr),
          concat("looking for ", name));
    if (address == nullptr) throw DeviceError(concat("the NVIDIA driver lacks ", name));
    function_ = reinterpret_cast<CUresult (*)(Arguments...)>(address);
  }

  /// The driver and the runtime number their errors alike.
  void operator()(Arguments... arguments) const {
    if (const CUresult status = unchecked(arguments...); status != CUDA_SUCCESS)
      check(static_cast<cudaError_t>(status), concat("calling ", name_));
  }

  CUresult unchecked(Arguments... arguments) const { return function_(arguments...); }  // NOLINT(*-use-nodiscard)

 private:
  const char* name_;
  CUresult (*function_)(Arguments...);
};

struct Driver {
  DriverCall<CUcontext*> current{"cuCtxGetCurrent"};
  DriverCall<CUcontext> push{"cuCtxPushCurrent"};
  DriverCall<CUcontext*> pop{"cuCtxPopCurrent"};
  DriverCall<CUstream, CUcontext*> context_of_stream{"cuStreamGetCtx"};
  DriverCall<CUdevice*, int> device{"cuDeviceGet"};
  DriverCall<CUcontext*, CUdevice> retain{"cuDevicePrimaryCtxRetain"};
  DriverCall<CUdevice, unsigned*, int*> primary_state{"cuDevicePrimaryCtxGetState"};
  DriverCall<CUdevice> release{"cuDevicePrimaryCtxRelease"};
};

const Driver& driver() {
  static const Driver calls;
  return calls;
}

CUcontext current_context() {
  CUcontext context = nullptr;
  driver().current(&context);
  return context;
}

/// Unlike a std::thread::id, it is never given to a later thread.
u64 thread_number() {
  static std::atomic<u64> threads = 0;
  thread_local const u64 number = ++threads;
  return number;
}

/// Waits, as a thread exits, for the per-thread streams that it gave us. The driver of CUDA 13.0 deadlocks on a thread
/// that leaves work on one while a memory pool is in use.
class PerThreadStreams {
 public:
  PerThreadStreams() = default;
  PerThreadStreams(const PerThreadStreams&) = delete;
  PerThreadStreams& operator=(const PerThreadStreams&) = delete;

  /// It starts no context, and enters none of the caller's own, which may be gone.
  ~PerThreadStreams() {
    are_closed = true;
    try {
      if (current_context() != nullptr) wait();
      for (const int device : devices_) {
        unsigned flags = 0;
        int is_active = 0;
        driver().primary_state(device, &flags, &is_active);
        if (is_active == 0) continue;
        const InContext primary(primary_context(device));
        wait();
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): CUDA has shut down
    }
  }

  static void note_use() {
    if (are_closed) return;
    thread_local PerThreadStreams used;
    used.devices_.insert(current_device());
  }

  /// True for the destructors that run later on this thread.
  static inline thread_local bool are_closed = false;

 private:
  static void wait() { static_cast<void>(cudaStreamSynchronize(cudaStreamPerThread)); }

  std::set<int> devices_;
};

nvtxDomainHandle_t profile_domain() {
  static nvtxDomainHandle_t domain = nvtxDomainCreateA("merklize");
  return domain;
}

}  // namespace

CUcontext primary_context(int ordinal) {
  int count = 0;
  check(cudaGetDeviceCount(&count), "counting the GPUs");
  if (ordinal < 0 || ordinal >= count)
    throw DeviceError(concat("there is no GPU ", ordinal, ": this machine has ", count, ", numbered from 0"));
  // The runtime holds the context from here on, so we need not.
  check(cudaInitDevice(ordinal, 0, 0), "starting the GPU");
  CUdevice device = 0;
  CUcontext context = nullptr;
  driver().device(&device, ordinal);
  driver().retain(&context, device);
  driver().release(device);
  return context;
}

CUcontext context_of(cudaStream_t stream) {
  CUcontext context = nullptr;
  if (stream != nullptr && stream != cudaStreamLegacy && stream != cudaStreamPerThread) {
    driver().context_of_stream(stream, &context);
    return context;
  }
  if (stream == cudaStreamPerThread) PerThreadStreams::note_use();
  context = current_context();
  return context != nullptr ? context : primary_context(current_device());
}

InContext::InContext(CUcontext context) : has_pushed_(context != current_context()) {
  if (has_pushed_) driver().push(context);
}

// NOLINTNEXTLINE(bugprone-exception-escape): the constructor has loaded the driver
InContext::~InContext() {
  CUcontext ours = nullptr;
  if (has_pushed_) driver().pop.unchecked(&ours);
}

BoundStream::BoundStream(cudaStream_t stream)
    : stream_(stream), context_(context_of(stream)), thread_(thread_number()) {}

cudaStream_t BoundStream::handle() const {
  // The legacy stream waits for every per-thread stream of its context, and they wait for it.
  const bool is_at_home = thread_ == thread_number() && !PerThreadStreams::are_closed;
  return stream_ == cudaStreamPerThread && !is_at_home ? cudaStreamLegacy : stream_;
}

Call::Call(const char* name, CUcontext context) : context_(context) {
  nvtxEventAttributes_t range{};
  range.version = NVTX_VERSION;
  range.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  range.messageType = NVTX_MESSAGE_TYPE_ASCII;
  range.message.ascii = name;
  nvtxDomainRangePushEx(profile_domain(), &range);
}

Call::~Call() { nvtxDomainRangePop(profile_domain()); }

bool is_capturing(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(stream, &status), "asking whether a stream is being captured");
  return status != cudaStreamCaptureStatusNone;
}

}  // namespace merklize::gpu
