//! oneDNN's matrix product on weights packed once, with the step after it fused in.
//!
//! `tch` has no wrapper for it, so this calls libtorch's C interface. It is twice as fast as
//! `linear` on short inputs, and in float32 on AMD processors.

use tch::Tensor;

use crate::Runtime;

/// What follows the product.
#[derive(Clone, Copy)]
pub enum Finish<'a> {
    Nothing,
    Gelu,
    Add(&'a Tensor),
}

pub use platform::Weight;

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[allow(unsafe_code, reason = "calls libtorch's C interface")]
mod platform {
    use std::ffi::{c_char, c_void};
    use std::ptr::{null, null_mut};

    use super::{Finish, Runtime, Tensor};
    use crate::{Device, Precision};

    /// A pointer to an `at::Tensor`, which is also what a `tch` tensor holds.
    type Handle = *mut c_void;

    unsafe extern "C" {
        fn aoti_torch_new_tensor_handle(tensor: Handle, copy: *mut Handle) -> i32;
        fn aoti_torch_call_dispatcher(
            operator: *const c_char,
            overload: *const c_char,
            stack: *mut Handle,
        ) -> i32;
        fn aoti_torch_cpu__linear_pointwise(
            input: Handle,
            weight: Handle,
            bias: *const Handle,
            step: *const c_char,
            scalars: *const *const f64,
            scalar_count: i64,
            algorithm: *const *const c_char,
            output: *mut Handle,
        ) -> i32;
        fn aoti_torch_cpu__linear_pointwise_binary(
            input: Handle,
            other: Handle,
            weight: Handle,
            bias: *const Handle,
            step: *const c_char,
            output: *mut Handle,
        ) -> i32;
    }

    fn handle(tensor: &Tensor) -> Handle {
        tensor.as_ptr().cast_mut().cast()
    }

    #[derive(Debug)]
    pub struct Weight(Tensor);

    impl Weight {
        /// `None` where oneDNN has no kernel for this runtime.
        pub fn pack(weight: &Tensor, runtime: Runtime) -> Option<Self> {
            let native = [Precision::F32, Device::Cpu.best_precision()];
            if runtime.device() != Device::Cpu || !native.contains(&runtime.precision()) {
                return None;
            }
            // The weight, and no hint of the batch size. The result replaces the first entry.
            let mut stack = [null_mut(); 2];
            // SAFETY: the dispatcher consumes its arguments, so it gets a handle of its own. When
            // it succeeds, the stack holds a new handle that nothing else owns.
            unsafe {
                let operator = c"mkldnn::_reorder_linear_weight".as_ptr();
                let packed = aoti_torch_new_tensor_handle(handle(weight), &raw mut stack[0]) == 0
                    && aoti_torch_call_dispatcher(operator, c"".as_ptr(), stack.as_mut_ptr()) == 0;
                packed.then(|| Self(Tensor::from_ptr(stack[0].cast())))
            }
        }

        /// Panics on shapes that do not fit, as `tch`'s own calls do.
        pub fn product(&self, input: &Tensor, bias: &Tensor, finish: Finish<'_>) -> Tensor {
            let (input, weight, bias) = (handle(input), handle(&self.0), handle(bias));
            let (exact, mut output) = (c"none".as_ptr(), null_mut());
            // SAFETY: the handles are borrowed from live tensors and the strings are static. The
            // calls check shapes, catch exceptions, and on success leave a new handle in `output`.
            unsafe {
                let status = match finish {
                    Finish::Add(other) => aoti_torch_cpu__linear_pointwise_binary(
                        input,
                        handle(other),
                        weight,
                        &bias,
                        c"add".as_ptr(),
                        &mut output,
                    ),
                    Finish::Nothing | Finish::Gelu => {
                        let step = if matches!(finish, Finish::Gelu) { c"gelu" } else { c"none" };
                        let step = step.as_ptr();
                        aoti_torch_cpu__linear_pointwise(
                            input,
                            weight,
                            &bias,
                            step,
                            null(),
                            0,
                            &exact,
                            &mut output,
                        )
                    }
                };
                assert_eq!(status, 0, "oneDNN refused a matrix product");
                Tensor::from_ptr(output.cast())
            }
        }
    }
}

#[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
mod platform {
    use super::{Finish, Runtime, Tensor};

    #[derive(Debug)]
    pub enum Weight {}

    impl Weight {
        pub fn pack(_: &Tensor, _: Runtime) -> Option<Self> {
            None
        }

        pub fn product(&self, _: &Tensor, _: &Tensor, _: Finish<'_>) -> Tensor {
            match *self {}
        }
    }
}
