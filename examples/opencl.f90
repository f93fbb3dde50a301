! The few OpenCL calls that a Fortran program needs around a transform. Each procedure stops the
! program if a call fails.
module opencl
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  use clfft
  implicit none
  private
  public :: openDevice, closeDevice, upload, download, release, require

  integer(c_int64_t), parameter :: CL_DEVICE_TYPE_DEFAULT = 1, CL_DEVICE_TYPE_GPU = 4
  integer(c_int64_t), parameter :: CL_MEM_COPY_HOST_PTR = 32
  integer(c_int), parameter :: CL_TRUE = 1

  abstract interface
    integer(c_int) function releasing(object) bind(c)
      import
      type(c_ptr), value :: object
    end function
  end interface
  procedure(releasing), bind(c, name='clReleaseMemObject') :: clReleaseMemObject
  procedure(releasing), bind(c, name='clReleaseCommandQueue') :: clReleaseCommandQueue
  procedure(releasing), bind(c, name='clReleaseContext') :: clReleaseContext

  interface
    integer(c_int) function clGetPlatformIDs(room, platforms, count) &
        bind(c, name='clGetPlatformIDs')
      import
      integer(c_int), value :: room
      type(c_ptr), intent(out) :: platforms(*)
      integer(c_int), intent(out) :: count
    end function

    integer(c_int) function clGetDeviceIDs(platform, type, room, device, count) &
        bind(c, name='clGetDeviceIDs')
      import
      type(c_ptr), value :: platform, count
      integer(c_int64_t), value :: type
      integer(c_int), value :: room
      type(c_ptr), intent(out) :: device
    end function

    type(c_ptr) function clCreateContext(properties, count, device, notify, userData, status) &
        bind(c, name='clCreateContext')
      import
      type(c_ptr), value :: properties, userData
      integer(c_int), value :: count
      type(c_ptr), intent(in) :: device
      type(c_funptr), value :: notify
      integer(c_int), intent(out) :: status
    end function

    type(c_ptr) function clCreateCommandQueue(context, device, properties, status) &
        bind(c, name='clCreateCommandQueue')
      import
      type(c_ptr), value :: context, device
      integer(c_int64_t), value :: properties
      integer(c_int), intent(out) :: status
    end function

    type(c_ptr) function clCreateBuffer(context, flags, bytes, contents, status) &
        bind(c, name='clCreateBuffer')
      import
      type(c_ptr), value :: context, contents
      integer(c_int64_t), value :: flags
      integer(c_size_t), value :: bytes
      integer(c_int), intent(out) :: status
    end function

    integer(c_int) function clEnqueueReadBuffer(queue, buffer, blocks, offset, bytes, contents, &
        waitCount, waitList, done) bind(c, name='clEnqueueReadBuffer')
      import
      type(c_ptr), value :: queue, buffer, contents, waitList, done
      integer(c_int), value :: blocks, waitCount
      integer(c_size_t), value :: offset, bytes
    end function
  end interface

contains

  ! For the status of a clfft function, or of one of OpenCL's.
  subroutine require(status)
    integer(c_int), intent(in) :: status

    if (status == CLFFT_SUCCESS) return
    write (error_unit, '(3a)') clfftGetStatusText(status), ' ', clfftGetLastErrorMessage()
    error stop 1
  end subroutine

  ! Takes the first GPU, or else the first platform's default device.
  subroutine openDevice(context, queue)
    type(c_ptr), intent(out) :: context, queue
    type(c_ptr) :: platforms(16), device
    integer(c_int) :: count, status, i

    call require(clGetPlatformIDs(size(platforms), platforms, count))
    status = CLFFT_DEVICE_NOT_FOUND
    do i = 1, min(count, size(platforms))
      status = clGetDeviceIDs(platforms(i), CL_DEVICE_TYPE_GPU, 1, device, c_null_ptr)
      if (status == CLFFT_SUCCESS) exit
    end do
    if (status /= CLFFT_SUCCESS) then
      call require(clGetDeviceIDs(platforms(1), CL_DEVICE_TYPE_DEFAULT, 1, device, c_null_ptr))
    end if
    context = clCreateContext(c_null_ptr, 1, device, c_null_funptr, c_null_ptr, status)
    call require(status)
    queue = clCreateCommandQueue(context, device, 0_c_int64_t, status)
    call require(status)
  end subroutine

  subroutine closeDevice(context, queue)
    type(c_ptr), intent(in) :: context, queue

    call require(clfftTeardown())
    call require(clReleaseCommandQueue(queue))
    call require(clReleaseContext(context))
  end subroutine

  ! A new buffer with these contents.
  type(c_ptr) function upload(context, contents, bytes) result(buffer)
    type(c_ptr), value :: context, contents
    integer(c_size_t), intent(in) :: bytes
    integer(c_int) :: status

    buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, contents, status)
    call require(status)
  end function

  ! Waits for the queue, and reads the buffer.
  subroutine download(queue, buffer, contents, bytes)
    type(c_ptr), value :: queue, buffer, contents
    integer(c_size_t), intent(in) :: bytes

    call require(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0_c_size_t, bytes, contents, 0, &
        c_null_ptr, c_null_ptr))
  end subroutine

  subroutine release(buffer)
    type(c_ptr), value :: buffer

    call require(clReleaseMemObject(buffer))
  end subroutine

end module opencl
