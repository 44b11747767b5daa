// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {HarborTest} from "test/HarborTest.sol";

contract RepayForOtherTest is HarborTest {
    function test_repayForOther() public {
        borrowAs(borrower, 1e18, 500e18);
        vm.prank(keeper);
        pool.repayFor(borrower, 500e18);
        assertEq(pool.debt(borrower), 500e18);
    }
}
