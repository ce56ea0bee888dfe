//! HLSL's rules: AST in, typed tree out.
