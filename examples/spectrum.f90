! The spectrum of a real 2D field, checked against the definition of the transform.
program spectrum
  use, intrinsic :: iso_c_binding
  use clfft
  use opencl
  implicit none

  integer, parameter :: nx = 60, ny = 34, bins = nx / 2 + 1
  real(c_float), target :: field(nx, ny)
  complex(c_float_complex), target :: modes(bins, ny) = 0
  complex(c_double_complex) :: expected(bins, ny)
  type(c_ptr) :: context, queue, input, output
  type(clfftAxis) :: axes(2)
  integer(clfftPlanHandle) :: plan
  real(c_double) :: error

  call random_number(field)
  call openDevice(context, queue)
  input = upload(context, c_loc(field), c_sizeof(field))
  output = upload(context, c_loc(modes), c_sizeof(modes))

  ! The first axis is the fastest, as in a Fortran array. It is the one that the spectrum halves.
  axes = [clfftAxis(length=nx), clfftAxis(length=ny)]
  call require(clfftPackStrides(2_c_size_t, axes, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED, &
      CLFFT_OUTOFPLACE))
  call require(clfftCreatePlan(plan, context, 2_c_size_t, axes))
  call require(clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED))
  call require(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE))
  call require(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, [queue], 0, inputs=[input], &
      outputs=[output]))

  call download(queue, output, c_loc(modes), c_sizeof(modes))
  call release(input)
  call release(output)
  call require(clfftDestroyPlan(plan))
  call closeDevice(context, queue)

  expected = matmul(matmul(roots(bins, nx), field), roots(ny, ny))
  error = norm2(abs(modes - expected)) / norm2(abs(expected))
  print '(a, es8.1)', 'relative error ', error
  if (.not. error < 1e-6) error stop 1

contains

  ! The first rows of the matrix exp(-2 pi i j k / n).
  function roots(rows, n)
    integer, intent(in) :: rows, n
    complex(c_double_complex) :: roots(rows, n)
    real(c_double), parameter :: pi = acos(-1.0_c_double)
    integer :: j, k

    do concurrent (j=1:rows, k=1:n)
      roots(j, k) = exp(cmplx(0, -2 * pi * (j - 1) * (k - 1) / n, c_double))
    end do
  end function

end program spectrum
