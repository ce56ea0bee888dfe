//! As much of COM as DXC's interfaces need: counted objects, each with tables of methods.
//!
//! A pointer to an interface points to a pointer to its table. Every table starts with
//! `QueryInterface`, `AddRef` and `Release`.

use std::{
    ffi::{c_ulong, c_void},
    mem::{ManuallyDrop, transmute_copy},
    ops::Deref,
    ptr::{self, NonNull},
    sync::atomic::{AtomicU32, Ordering},
};

use crate::ffi::Out;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct Guid(u32, u16, u16, [u8; 8]);

impl Guid {
    /// From its digits in the order in which they are written.
    pub const fn new(digits: u128) -> Self {
        let tail = (digits as u64).to_be_bytes();
        Self(
            (digits >> 96) as u32,
            (digits >> 80) as u16,
            (digits >> 64) as u16,
            tail,
        )
    }
}

const UNKNOWN: Guid = Guid::new(0x00000000_0000_0000_c000_000000000046);

/// `BOOL`, which outside Windows DXC defines as `bool`.
#[cfg(windows)]
pub type Bool = i32;
#[cfg(not(windows))]
pub type Bool = u8;

/// `HRESULT`
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Status(u32);

impl Status {
    pub const OK: Self = Self(0);
    pub const NOT_IMPLEMENTED: Self = Self(0x8000_4001);
    pub const NO_INTERFACE: Self = Self(0x8000_4002);
    pub const NULL_POINTER: Self = Self(0x8000_4003);
    pub const FAILED: Self = Self(0x8000_4005);
    pub const NO_CLASS: Self = Self(0x8004_0154);
    pub const FILE_NOT_FOUND: Self = Self(0x8007_0002);
    pub const ACCESS_DENIED: Self = Self(0x8007_0005);
    pub const INVALID_ARGUMENT: Self = Self(0x8007_0057);

    pub fn is_failure(self) -> bool {
        self.0.cast_signed() < 0
    }

    /// Of a method that only sets out-parameters, given whether they were there.
    pub fn of_setting(is_set: bool) -> Self {
        if is_set { Self::OK } else { Self::NULL_POINTER }
    }
}

/// An out-parameter for an object.
pub type ObjectOut<'a> = Out<'a, Option<Object>>;

impl ObjectOut<'_> {
    /// Hands over the object, or null and why.
    pub fn give(self, object: Result<Object, Status>) -> Status {
        let failure = object.as_ref().err().copied();
        let status = Status::of_setting(self.set(object.ok()));
        failure.unwrap_or(status)
    }
}

/// An `extern "system" fn` whose first parameter is the object.
pub type Method = *const ();

pub struct Interface {
    /// Its own, and those of the interfaces that it extends.
    pub ids: &'static [Guid],
    pub methods: &'static [Method],
}

/// An [`Interface`] of `Self`, from its ids and the methods that follow the first three.
macro_rules! interface {
    ([$($id:expr),*]: $($method:expr),* $(,)?) => {
        $crate::com::Interface {
            ids: &[$($id),*],
            methods: &[
                $crate::com::This::<Self>::query_interface as $crate::com::Method,
                $crate::com::This::<Self>::add_ref as $crate::com::Method,
                $crate::com::This::<Self>::release as $crate::com::Method,
                $($method as $crate::com::Method),*
            ],
        }
    };
}
pub(crate) use interface;

pub trait Class: Sized + 'static {
    /// The first is the object's identity.
    const INTERFACES: &'static [Interface];

    /// Whether this object has one of its class's interfaces.
    fn offers(&self, _id: Guid) -> bool {
        true
    }
}

struct Instance<T> {
    /// One for each interface.
    views: Box<[This<T>]>,
    references: AtomicU32,
    value: T,
}

/// What a pointer to one interface of our own object points to.
#[repr(C)]
pub struct This<T> {
    methods: *const Method,
    instance: *mut Instance<T>,
}

impl<T> This<T> {
    fn instance(&self) -> &Instance<T> {
        unsafe { &*self.instance }
    }
}

impl<T> Deref for This<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.instance().value
    }
}

impl<T: Class> This<T> {
    pub extern "system" fn query_interface(&self, id: &Guid, out: ObjectOut) -> Status {
        let has = |interface: &Interface| *id == UNKNOWN || interface.ids.contains(id);
        let index = T::INTERFACES
            .iter()
            .position(has)
            .filter(|_| self.offers(*id));
        out.give(index.ok_or(Status::NO_INTERFACE).map(|index| {
            self.add_ref();
            Object(NonNull::from(&self.instance().views[index]).cast())
        }))
    }

    pub extern "system" fn add_ref(&self) -> c_ulong {
        (self.instance().references.fetch_add(1, Ordering::Relaxed) + 1).into()
    }

    /// It takes a pointer, since a reference would have to outlive the call.
    pub unsafe extern "system" fn release(this: *const Self) -> c_ulong {
        let instance = unsafe { (*this).instance };
        let left = unsafe { &(*instance).references }.fetch_sub(1, Ordering::AcqRel) - 1;
        if left == 0 {
            drop(unsafe { Box::from_raw(instance) });
        }
        left.into()
    }
}

/// A counted reference to an interface of any object, ours or the caller's.
#[repr(transparent)]
pub struct Object(NonNull<*const Method>);

/// An object that the caller lends for one call.
pub type Lent = Option<ManuallyDrop<Object>>;

impl Object {
    pub fn new<T: Class>(value: T) -> Self {
        let references = AtomicU32::new(1);
        let instance = Box::into_raw(Box::new(Instance {
            views: Box::default(),
            references,
            value,
        }));
        let view = move |interface: &Interface| This {
            methods: interface.methods.as_ptr(),
            instance,
        };
        let views = unsafe { &mut (*instance).views };
        *views = T::INTERFACES.iter().map(view).collect();
        Self(NonNull::from(&views[0]).cast())
    }

    /// `F` must be the type of the method at this place in the table.
    unsafe fn method<F>(&self, place: usize) -> F {
        unsafe { transmute_copy(&*self.0.read().add(place)) }
    }

    /// Calls a method that takes nothing.
    pub unsafe fn get<R>(&self, place: usize) -> R {
        unsafe { self.method::<extern "system" fn(_) -> R>(place)(self.0) }
    }

    /// Calls a method that takes two values.
    pub unsafe fn call<A, B>(&self, place: usize, first: A, second: B) -> Status {
        unsafe {
            self.method::<extern "system" fn(_, A, B) -> Status>(place)(self.0, first, second)
        }
    }

    /// Calls a method that takes a value, and gives an object through an out-parameter.
    pub unsafe fn ask<A>(&self, place: usize, question: A) -> Result<Self, Status> {
        let mut answer = ManuallyDrop::new(None);
        match unsafe { self.call(place, question, ptr::from_mut(&mut answer)) } {
            status if status.is_failure() => Err(status),
            _ => ManuallyDrop::into_inner(answer).ok_or(Status::NULL_POINTER),
        }
    }

    pub fn query(&self, id: Guid) -> Result<Self, Status> {
        unsafe { self.ask(0, &id) }
    }
}

impl Clone for Object {
    fn clone(&self) -> Self {
        unsafe { self.get::<c_ulong>(1) };
        Self(self.0)
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        unsafe { self.get::<c_ulong>(2) };
    }
}

// The allocator of memory that changes hands without an `IMalloc`.
#[cfg(not(windows))]
pub use crate::ffi::{free as CoTaskMemFree, malloc as CoTaskMemAlloc};
#[cfg(windows)]
#[link(name = "ole32")]
unsafe extern "system" {
    pub safe fn CoTaskMemAlloc(size: usize) -> *mut c_void;
    fn CoTaskMemFree(memory: *mut c_void);
}

/// Frees what `allocator`, an `IMalloc`, gave the caller.
pub unsafe fn free(allocator: &Lent, memory: *mut c_void) {
    const FREE: usize = 5;
    match allocator {
        Some(it) => unsafe { it.method::<extern "system" fn(_, _)>(FREE)(it.0, memory) },
        None => unsafe { CoTaskMemFree(memory) },
    }
}
