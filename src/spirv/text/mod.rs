//! A module as text: assembly, in both directions, and glslang's listing.

mod assemble;
mod disassemble;
mod listing;
mod names;
pub(super) mod numbers;

pub use assemble::assemble;
pub use disassemble::{Style, disassemble};
pub use listing::listing;

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::spirv::{Binary, reflect, words_from_bytes};

    const MODULE: &str = r#"               OpCapability Kernel
          %1 = OpExtInstImport "OpenCL.std"
               OpMemoryModel Physical64 OpenCL
               OpEntryPoint Kernel %main "a \"b\" \\ ; c"
               OpName %main "main"
       %long = OpTypeInt 64 1
       %half = OpTypeFloat 16
    %long_n5 = OpConstant %long -5
%half_0x1_8p_0 = OpConstant %half 0x1.8p+0
          %7 = OpSpecConstantOp %long IAdd %long_n5 %long_n5
  %_struct_8 = OpTypeStruct %long %half
%_ptr_Uniform__struct_8 = OpTypePointer Uniform %_struct_8
         %10 = OpVariable %_ptr_Uniform__struct_8 Uniform
       %main = OpFunction %long Inline|Const %1
         %11 = OpLabel
         %12 = OpExtInst %half %1 fabs %half_0x1_8p_0
               OpStore %10 %12 Aligned|MakePointerAvailable 8 %long_n5
               OpSwitch %7 %11 -4294967297 %11
               OpFunctionEnd
"#;

    const BARE: Style = Style {
        raw_ids: false,
        header: false,
        colour: false,
    };

    fn words() -> Vec<u32> {
        assemble(MODULE, None).unwrap()
    }

    fn fault(text: &str) -> (&str, String) {
        let fault = assemble(text, None).unwrap_err();
        (&text[fault.place], fault.message)
    }

    #[test]
    fn text_survives_the_round_trip() {
        assert_eq!(disassemble(&Binary::read(&words()).unwrap(), BARE), MODULE);
    }

    #[test]
    fn numbers_have_the_words_that_the_specification_gives_them() {
        let text = "; Version: 1.3\n!0x00010000\n%s = OpTypeInt 16 1\n%c = OpConstant %s -2";
        let due = [
            0x0723_0203,
            0x1_0300,
            0,
            3,
            0,
            0x1_0000,
            0x4_0015,
            1,
            16,
            1,
            0x4_002b,
            1,
            2,
            0xffff_fffe,
        ];
        assert_eq!(assemble(text, None).unwrap(), due);
    }

    #[test]
    fn an_unknown_instruction_has_the_words_that_it_states() {
        let words = assemble("OpUnknown(9999, 3) 7 %a", None).unwrap();
        assert_eq!(words[5..], [3 << 16 | 9999, 7, 1]);
        assert_eq!(
            fault("OpUnknown(9999, 3) 7").1,
            "the instruction has 2 words, and not 3"
        );
    }

    #[test]
    fn bad_text_is_reported_at_its_token() {
        assert_eq!(
            fault("OpCapability Shader\nOpCapability Shaded"),
            (
                "Shaded",
                "`Shaded` is not a known value of Capability".into()
            )
        );
        assert_eq!(fault("%t = OpTypeInt 8 0 %c = OpConstant %t 256").0, "256");
        assert_eq!(fault("OpMemoryModel Logical\nOpNop").0, "OpMemoryModel");
        assert_eq!(
            fault("OpName %a \"open").1,
            "the string has no closing quote"
        );
    }

    #[test]
    fn either_byte_order_is_read() {
        let bytes: Vec<_> = words().into_iter().flat_map(u32::to_be_bytes).collect();
        assert_eq!(words_from_bytes(&bytes), Ok(words()));
    }

    #[test]
    fn a_cut_module_is_reported_at_its_last_instruction() {
        assert_eq!(
            Binary::read(&words()[..9]).err().map(|fault| fault.word),
            Some(7)
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            cases: 2000,
            ..Default::default()
        })]

        #[test]
        fn a_corrupt_module_is_refused_at_or_after_the_damage_or_is_printed(
            place in 5..95_usize,
            flipped in 0..32_u32,
        ) {
            let mut words = words();
            let place = place % words.len();
            words[place] ^= 1 << flipped;
            match Binary::read(&words) {
                Ok(binary) => {
                    reflect::interface(&binary).to_json();
                    let lines = disassemble(&binary, BARE).lines().count();
                    prop_assert!(listing(&binary).len() > lines);
                }
                Err(fault) => prop_assert!(fault.word + 12 > place && fault.word < words.len()),
            }
        }

        #[test]
        fn damaged_text_is_refused_within_it_or_is_well_formed(
            place in 0..MODULE.len(),
            inserted in "[ %=\"\\\\|0-9é;-]",
        ) {
            let text = [&MODULE[..place], &inserted, &MODULE[place..]].concat();
            match assemble(&text, None) {
                Ok(words) => prop_assert!(Binary::read(&words).is_ok()),
                Err(fault) => prop_assert!(text.get(fault.place).is_some()),
            }
        }
    }
}
